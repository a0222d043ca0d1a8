<?php
namespace plagiarism_humaninv;

/** What the present user may see of an assignment's results. */
final class viewer {
    public readonly bool $isstaff;
    /** The groups that they are kept to, or null if they are not. */
    public readonly ?array $groups;

    public function __construct(private readonly assignment $assignment) {
        global $USER;
        $context = $assignment->cm->context;
        $this->isstaff = has_capability('plagiarism/humaninv:viewreport', $context);
        $kept = $assignment->has_separate_groups() && !has_capability('moodle/site:accessallgroups', $context);
        $this->groups = $kept ? $assignment->groups_with([$USER->id]) : null;
    }

    public function may_see(\stdClass $submission): bool {
        return $this->isstaff
            && ($this->groups === null || array_intersect($this->groups, $this->assignment->groups_of($submission)));
    }

    /** Moodle's own rule as well, which knows of suspended students but not of separate groups. */
    public function may_open(\stdClass $submission): bool {
        $assign = $this->assignment->assign;
        return $this->may_see($submission) && ($submission->userid
            ? $assign->can_view_submission($submission->userid)
            : $assign->can_view_group_submission($submission->groupid));
    }

    /** Whether they run the course, and no assignment in it keeps anything from them. */
    public function sees_whole_course(): bool {
        $needed = ['plagiarism/humaninv:enable', 'plagiarism/humaninv:viewreport', 'moodle/site:accessallgroups'];
        $course = $this->assignment->cm->course;
        foreach (get_fast_modinfo($course)->get_instances_of('assign') as $cm) {
            if (!has_all_capabilities($needed, $cm->context)) {
                return false;
            }
        }
        return has_all_capabilities($needed, \context_course::instance($course));
    }
}
