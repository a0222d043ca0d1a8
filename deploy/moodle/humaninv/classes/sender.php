<?php
namespace plagiarism_humaninv;

/** Sends an assignment's submissions to the service, and keeps their results. */
final class sender {
    const TABLE = 'plagiarism_humaninv_sent';
    /** Before the sweep tries again a submission that the service would not take. */
    const RETRY_SECONDS = 600;
    /** Submissions in one request for results. */
    const BATCH = 500;

    private ?array $described = null;

    public function __construct(private readonly assignment $assignment) {
    }

    /** What a text's result is kept under. A file's is kept under its content hash. */
    public static function text_key(string $text): string {
        return 'text ' . sha1(trim($text));
    }

    /** Runs a function while no other task works on this assignment. False if one does for too long. */
    public static function in_turn(int $cmid, int $wait, callable $work): bool {
        $lock = \core\lock\lock_config::get_lock_factory('plagiarism_humaninv')->get_lock("cm$cmid", $wait);
        if (!$lock) {
            return false;
        }
        try {
            $work();
            return true;
        } finally {
            $lock->release();
        }
    }

    /** Sends a submission as it is now, unless the service has that already. */
    public function send(int $submissionid): void {
        global $DB;
        $submission = $DB->get_record('assign_submission', ['id' => $submissionid]);
        if (!$submission || !$this->assignment->is_to_be_sent($submission)) {
            return;
        }
        [$files, [$text, $format]] = [$this->assignment->files($submission), $this->assignment->text($submission)];
        $keys = array_map(fn($file) => $file->get_contenthash(), $files);
        $keys = html_is_blank($text) ? $keys : [...$keys, self::text_key($text)];
        $row = $this->row_for($submission);
        // Two saves can fall in one second, so the time alone does not tell.
        $same = array_keys(json_decode($row->documents, true)) === array_values(array_unique($keys));
        if ($same && $row->timesubmitted == $submission->timemodified && !$row->problem) {
            return;
        }
        try {
            $answer = $this->deliver($submission, $files, $text, $format);
        } catch (service_exception $problem) {
            $retry = $problem->outage ? 0 : time() + self::RETRY_SECONDS;
            $DB->update_record(self::TABLE, ['id' => $row->id, 'problem' => $problem->getMessage(), 'timeretry' => $retry]);
            throw $problem;
        }
        $results = [];
        foreach ($keys as $index => $key) {
            $results[$key] = $answer['documents'][$index] ?? ['status' => 'empty'];
        }
        $DB->update_record(self::TABLE, [
            'id' => $row->id,
            'timesubmitted' => $submission->timemodified,
            // If it is now empty, the earlier version is kept track of, so that it can be withdrawn.
            'remoteid' => $answer['id'] ?? $row->remoteid,
            'documents' => json_encode((object) $results),
            'problem' => null,
            'timeretry' => 0,
        ]);
    }

    /** The ids of the submissions whose present version the service lacks. */
    public function unsent(): array {
        global $DB;
        $sql = 'SELECT s.id, s.userid, s.status FROM {assign_submission} s
             LEFT JOIN {' . self::TABLE . '} t ON t.submissionid = s.id
                 WHERE s.assignment = ? AND (t.id IS NULL
                       OR ((t.timesubmitted <> s.timemodified OR t.problem IS NOT NULL) AND t.timeretry <= ?))
              ORDER BY s.id';
        $found = $DB->get_records_sql($sql, [$this->assignment->cm->instance, time()]);
        return array_keys(array_filter($found, $this->assignment->is_to_be_sent(...)));
    }

    /** Tells the service what has changed here, and keeps its results. True if some are yet to come. */
    public function synchronise(): bool {
        global $DB;
        $sql = 'SELECT t.id, t.remoteid, t.documents, s.userid, s.groupid, s.status FROM {' . self::TABLE . '} t
                  JOIN {assign_submission} s ON s.id = t.submissionid
                 WHERE t.cmid = ? AND t.remoteid IS NOT NULL';
        $pending = false;
        foreach (array_chunk($DB->get_records_sql($sql, [$this->assignment->cm->id]), self::BATCH) ?: [[]] as $rows) {
            $answer = client::call('sync', protocol::sync($this->described(), array_map($this->known(...), $rows)));
            $submissions = $answer['submissions'] ?? throw new service_exception('strange');
            $fresh = array_column(array_merge(...array_column($submissions, 'documents')), null, 'id');
            $pending = $pending || in_array('queued', array_column($fresh, 'status'));
            foreach ($rows as $row) {
                $update = fn($old) => isset($old['id']) ? $fresh[$old['id']] ?? ['status' => 'gone'] : $old;
                $documents = json_encode((object) array_map($update, json_decode($row->documents, true)));
                if ($documents !== $row->documents) {
                    $DB->set_field(self::TABLE, 'documents', $documents, ['id' => $row->id]);
                }
            }
        }
        return $pending;
    }

    private function known(\stdClass $row): array {
        $removed = in_array($row->status, [ASSIGN_SUBMISSION_STATUS_NEW, ASSIGN_SUBMISSION_STATUS_REOPENED]);
        return protocol::known($row->remoteid, $this->assignment->author($row), $removed || $row->documents === '{}');
    }

    private function deliver(\stdClass $submission, array $files, string $text, int $format): array {
        [$listed, $parts, $room] = [[], [], protocol::MAX_TOTAL_BYTES];
        foreach ($files as $index => $file) {
            $fits = $file->get_filesize() <= min($room, protocol::MAX_FILE_BYTES);
            $listed[] = protocol::file($file->get_filename(), $file->get_filesize(), $fits ? self::checksum($file) : null);
            if ($fits) {
                $parts["file$index"] = $file;
                $room -= $file->get_filesize();
            }
        }
        $author = $this->assignment->author($submission);
        $delivery = protocol::delivery(
            $this->described(), $author, $submission->attemptnumber, $submission->timemodified, $listed, $text, $format);
        $answer = client::call('submission', $delivery, $parts);
        return isset($answer['documents']) ? $answer : throw new service_exception('strange');
    }

    private static function checksum(\stored_file $file): string {
        try {
            $stream = $file->get_content_file_handle();
        } catch (\file_exception) {
            $stream = false;
        }
        $hash = hash_init('sha256');
        hash_update_stream($hash, $stream ?: throw new service_exception('unreadable', null, false));
        fclose($stream);
        return hash_final($hash);
    }

    private function row_for(\stdClass $submission): \stdClass {
        global $DB;
        $key = ['submissionid' => $submission->id];
        if (!$DB->record_exists(self::TABLE, $key)) {
            $owner = ['cmid' => $this->assignment->cm->id, 'userid' => $submission->userid, 'groupid' => $submission->groupid];
            $DB->insert_record(self::TABLE, $key + $owner + ['documents' => '{}']);
        }
        return $DB->get_record(self::TABLE, $key, '*', MUST_EXIST);
    }

    private function described(): array {
        return $this->described ??= $this->assignment->describe();
    }
}
