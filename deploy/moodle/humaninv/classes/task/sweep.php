<?php
namespace plagiarism_humaninv\task;

use plagiarism_humaninv\assignment;
use plagiarism_humaninv\options;
use plagiarism_humaninv\sender;
use plagiarism_humaninv\service_exception;
use plagiarism_humaninv\site;

/** Sends whatever was missed, fetches results, and passes on what has been deleted. */
class sweep extends \core\task\scheduled_task {
    const RUN_SECONDS = 120;
    /** How often an assignment is looked at while it is in use, and after. */
    const ACTIVE_SECONDS = 300;
    const DORMANT_SECONDS = DAYSECS;
    const DORMANT_AFTER = 30 * DAYSECS;

    private int $deadline;

    public function get_name() {
        return get_string('sweep', 'plagiarism_humaninv');
    }

    /** It never throws for an outage, after which Moodle would run it less and less often. */
    public function execute() {
        global $DB;
        if (!site::is_on()) {
            return;
        }
        $this->deadline = time() + self::RUN_SECONDS;
        foreach ($DB->get_records_select(options::TABLE, 'timedue <= ?', [time()], 'timedue') as $options) {
            try {
                sender::in_turn($options->cmid, 0, fn() => $this->look_at($options));
            } catch (service_exception | \moodle_exception $problem) {
                mtrace("Assignment $options->cmid: {$problem->getMessage()}");
                if ($problem instanceof service_exception && $problem->outage) {
                    options::touch($options->cmid);
                    return;
                }
            }
            if (time() > $this->deadline) {
                return;
            }
        }
    }

    private function look_at(\stdClass $options): void {
        global $DB;
        if (!($assignment = assignment::find($options->cmid))) {
            // Once it is deleted, no privacy request could reach its work in the service.
            erase::queue($options->cmid);
            $DB->delete_records(options::TABLE, ['id' => $options->id]);
            return;
        }
        // Set first, so that an event that comes meanwhile can bring it forward again.
        $active = $options->timeactive > time() - self::DORMANT_AFTER;
        $this->set_due($options, $active ? self::ACTIVE_SECONDS : self::DORMANT_SECONDS);
        $this->erase_deleted($options->cmid);
        $sender = new sender($assignment);
        $unsent = $options->enabled ? $sender->unsent() : [];
        while ($unsent && time() <= $this->deadline) {
            try {
                $sender->send(array_shift($unsent));
            } catch (service_exception $problem) {
                if ($problem->outage) {
                    throw $problem;
                }
                mtrace($problem->getMessage());
            }
        }
        if ($sender->synchronise() || $unsent) {
            $this->set_due($options, 0);
        }
    }

    /** Submissions are deleted when a course is reset. */
    private function erase_deleted(int $cmid): void {
        global $DB;
        $sql = 'SELECT t.id, t.userid, t.groupid FROM {' . sender::TABLE . '} t
             LEFT JOIN {assign_submission} s ON s.id = t.submissionid WHERE t.cmid = ? AND s.id IS NULL';
        foreach ($DB->get_records_sql($sql, [$cmid]) as $row) {
            erase::queue($cmid, $row->userid ?: null, $row->userid ? null : $row->groupid);
        }
    }

    private function set_due(\stdClass $options, int $seconds): void {
        global $DB;
        $DB->set_field(options::TABLE, 'timedue', time() + $seconds, ['id' => $options->id]);
    }
}
