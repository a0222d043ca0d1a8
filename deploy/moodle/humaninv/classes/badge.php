<?php
namespace plagiarism_humaninv;

/** What the grading table shows beside a file or a text. It reads only Moodle's own tables. */
final class badge {
    /** By user and course module, since Moodle asks once or twice for every item in the table. */
    private static array $known = [];

    private readonly array $sent;
    private readonly array $submissions;
    private array $texts = [];

    private function __construct(private readonly assignment $assignment, private readonly viewer $viewer) {
        global $DB;
        $cm = $assignment->cm;
        $this->sent = $DB->get_records(sender::TABLE, ['cmid' => $cm->id], '', 'submissionid, documents, problem');
        $this->submissions = $DB->get_records('assign_submission', ['assignment' => $cm->instance]);
    }

    /** Moodle asks on the student's own page too, and for forums, workshops and quizzes. */
    public static function for_item(array $item): string {
        global $USER;
        $cmid = (int) ($item['cmid'] ?? 0);
        $badge = self::$known["$USER->id $cmid"] ??= self::for_staff($cmid);
        return $badge ? $badge->render($item) : '';
    }

    private static function for_staff(int $cmid): self|false {
        if (!options::is_on($cmid) || !($assignment = assignment::find($cmid))) {
            return false;
        }
        $viewer = new viewer($assignment);
        return $viewer->isstaff ? new self($assignment, $viewer) : false;
    }

    private function render(array $item): string {
        if ($file = $item['file'] ?? null) {
            // Not the teacher's own attachments or feedback files, which come here too.
            $issubmitted = $file->get_component() === 'assignsubmission_file';
            [$hash, $ids] = [$file->get_contenthash(), $issubmitted ? [$file->get_itemid()] : []];
        } else {
            $hash = sender::text_key($item['content'] ?? '');
            $ids = html_is_blank($item['content'] ?? '') ? [] : $this->with_text((int) $item['userid'], $hash);
        }
        foreach ($ids as $id) {
            if (isset($this->submissions[$id]) && $this->viewer->may_see($this->submissions[$id])) {
                return $this->describe($this->submissions[$id], $hash);
            }
        }
        return '';
    }

    /** Moodle does not say which submission a text is from. The newest that has it comes first. */
    private function with_text(int $userid, string $hash): array {
        global $DB;
        if (!isset($this->texts[$userid])) {
            $sql = 'SELECT s.id, t.onlinetext FROM {assign_submission} s
                      JOIN {assignsubmission_onlinetext} t ON t.submission = s.id
                     WHERE s.assignment = ? AND s.userid = ? ORDER BY s.id DESC';
            $texts = $DB->get_records_sql_menu($sql, [$this->assignment->cm->instance, $userid]);
            $this->texts[$userid] = array_map(fn($text) => sender::text_key((string) $text), $texts);
        }
        $ids = array_keys($this->texts[$userid], $hash, true);
        // A new attempt may begin as a copy of the last, which has its result already.
        return [...array_intersect($ids, array_keys($this->sent)), ...$ids];
    }

    private function describe(\stdClass $submission, string $hash): string {
        $sent = $this->sent[$submission->id] ?? null;
        $result = json_decode($sent->documents ?? '{}', true)[$hash] ?? null;
        if ($result) {
            return $this->line(protocol::wording($result), $result, $result['id'] ?? null);
        }
        if (!$this->assignment->is_to_be_sent($submission)) {
            return $this->line('draft');
        }
        return $sent?->problem ? $this->line('retrying', $sent->problem) : $this->line('waiting');
    }

    private function line(string $wording, array|string|null $details = null, ?string $document = null): string {
        $html = s(get_string($wording, 'plagiarism_humaninv', $details));
        $attributes = ['class' => "plagiarism-humaninv plagiarism-humaninv-$wording"];
        if (isset($details['involvement'])) {
            $attributes['title'] = get_string('score_help', 'plagiarism_humaninv', $details);
        }
        if ($document) {
            $query = ['id' => $this->assignment->cm->id, 'document' => $document];
            $url = new \moodle_url('/plagiarism/humaninv/report.php', $query);
            $label = get_string('report', 'plagiarism_humaninv');
            $html .= ' ' . \html_writer::link($url, $label, ['target' => '_blank', 'rel' => 'noopener']);
        }
        return \html_writer::tag('span', $html, $attributes);
    }
}
