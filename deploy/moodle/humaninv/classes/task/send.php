<?php
namespace plagiarism_humaninv\task;

use plagiarism_humaninv\assignment;
use plagiarism_humaninv\options;
use plagiarism_humaninv\sender;
use plagiarism_humaninv\service_exception;

/** Sends one submission. In an outage it throws, and Moodle tries again. */
class send extends \core\task\adhoc_task {
    const WAIT_SECONDS = 60;

    public function execute() {
        ['cmid' => $cmid, 'submissionid' => $id] = (array) $this->get_custom_data();
        if (!options::is_on($cmid) || !($assignment = assignment::find($cmid))) {
            return;
        }
        try {
            if (!sender::in_turn($cmid, self::WAIT_SECONDS, fn() => (new sender($assignment))->send($id))) {
                throw new \moodle_exception('locktimeout');
            }
        } catch (service_exception $problem) {
            if ($problem->outage) {
                throw $problem;
            }
            // The sweep goes on trying it, and the grading table says why.
            mtrace($problem->getMessage());
        }
        options::touch($cmid);
    }
}
