<?php
namespace plagiarism_humaninv;

defined('MOODLE_INTERNAL') || die();

require_once($CFG->dirroot . '/mod/assign/locallib.php');

/** Reads an assignment and its submissions from Moodle. */
final class assignment {
    public readonly \assign $assign;

    public function __construct(public readonly \cm_info $cm) {
        $this->assign = new \assign($cm->context, $cm, $cm->get_course());
    }

    /** Null if it has been deleted, or is another kind of activity. */
    public static function find(int $cmid): ?self {
        $record = get_coursemodule_from_id('assign', $cmid);
        return $record ? new self(\cm_info::create($record)) : null;
    }

    public function has_separate_groups(): bool {
        return $this->cm->effectivegroupmode == SEPARATEGROUPS;
    }

    public function describe(): array {
        $instance = $this->assign->get_default_instance();
        $plain = fn($name) => html_entity_decode(format_string($name, true, ['context' => $this->cm->context]));
        return protocol::assignment(
            course: $this->cm->course,
            coursetitle: $plain($this->cm->get_course()->fullname),
            cmid: $this->cm->id,
            title: $plain($instance->name),
            question: "$instance->intro\n$instance->activity",
            blind: $this->assign->is_blind_marking(),
            threshold: options::of($this->cm->id)?->threshold,
            separategroups: $this->has_separate_groups(),
            unrestricted: array_keys(get_users_by_capability($this->cm->context, 'moodle/site:accessallgroups', 'u.id')),
        );
    }

    public function author(\stdClass $submission): array {
        if ($submission->userid) {
            $user = \core_user::get_user($submission->userid);
            $name = $user ? fullname($user) : null;
        } else {
            $name = $submission->groupid ? groups_get_group_name($submission->groupid) : get_string('defaultteam', 'assign');
        }
        return protocol::author($submission->userid, $submission->groupid, $name ?: null, $this->groups_of($submission));
    }

    /** The groups whose tutors may see a submission: the author's, or any team member's. */
    public function groups_of(\stdClass $submission): array {
        if ($submission->userid) {
            return $this->groups_with([$submission->userid]);
        }
        return $this->groups_with(array_column($this->assign->get_submission_group_members($submission->groupid, true), 'id'));
    }

    /** Of the groups that this activity uses, those that have any of these users. */
    public function groups_with(array $userids): array {
        $of = fn($id) => array_keys(groups_get_all_groups($this->cm->course, $id, $this->cm->groupingid, 'g.id', false, true));
        return array_values(array_unique(array_merge(...array_map($of, $userids))));
    }

    /** Its stored files. Moodle keeps, but hides, those of a submission type that is switched off. */
    public function files(\stdClass $submission): array {
        if (!$this->takes('file')) {
            return [];
        }
        return array_values(get_file_storage()->get_area_files(
            $this->cm->context->id, 'assignsubmission_file', 'submission_files', $submission->id, 'id', false));
    }

    /** Its online text, and that text's format. */
    public function text(\stdClass $submission): array {
        global $DB;
        $row = $this->takes('onlinetext') ? $DB->get_record('assignsubmission_onlinetext', ['submission' => $submission->id]) : null;
        return [trim($row->onlinetext ?? ''), (int) ($row->onlineformat ?? FORMAT_HTML)];
    }

    /** Each member of a team has an empty row of their own too, which is not sent. */
    public function is_to_be_sent(\stdClass $submission): bool {
        $isteams = (bool) $this->assign->get_default_instance()->teamsubmission;
        return $submission->status === ASSIGN_SUBMISSION_STATUS_SUBMITTED && !$submission->userid === $isteams;
    }

    /** The submission that has this document of the service's. */
    public function submission_with(string $document): ?\stdClass {
        global $DB;
        $sql = 'SELECT s.* FROM {assign_submission} s JOIN {' . sender::TABLE . '} t ON t.submissionid = s.id
                 WHERE t.cmid = ? AND ' . $DB->sql_like('t.documents', '?');
        $pattern = '%' . $DB->sql_like_escape("\"id\":\"$document\"") . '%';
        return $DB->get_record_sql($sql, [$this->cm->id, $pattern], IGNORE_MULTIPLE) ?: null;
    }

    private function takes(string $type): bool {
        return (bool) $this->assign->get_submission_plugin_by_type($type)?->is_enabled();
    }
}
