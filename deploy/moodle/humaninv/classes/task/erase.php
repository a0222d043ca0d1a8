<?php
namespace plagiarism_humaninv\task;

use plagiarism_humaninv\client;
use plagiarism_humaninv\options;
use plagiarism_humaninv\protocol;
use plagiarism_humaninv\sender;
use plagiarism_humaninv\site;

/** Has the service erase a user's work in an assignment, or a team's, or everyone's. */
class erase extends \core\task\adhoc_task {
    /** They are a day apart after the first few. Moodle's usual twelve would end within two days. */
    const ATTEMPTS = 99;

    /** Even while the plugin is switched off, for the service may hold work from before. */
    public static function queue(int $cmid, ?int $user = null, ?int $team = null): void {
        self::forget($cmid, $user, $team);
        if (site::address()) {
            $task = new self();
            $task->set_custom_data([$cmid, $user, $team]);
            $task->set_attempts_available(self::ATTEMPTS);
            \core\task\manager::queue_adhoc_task($task);
        }
    }

    public function execute() {
        [$cmid, $user, $team] = $this->get_custom_data();
        $done = sender::in_turn($cmid, send::WAIT_SECONDS, function () use ($cmid, $user, $team) {
            client::call('erase', protocol::subject($cmid, $user, $team));
            // Whatever was submitted while this waited has gone too, and is to be sent again.
            self::forget($cmid, $user, $team);
        });
        if (!$done) {
            throw new \moodle_exception('locktimeout');
        }
    }

    private static function forget(int $cmid, ?int $user, ?int $team): void {
        global $DB;
        $whose = $team === null ? array_filter(['userid' => $user]) : ['userid' => 0, 'groupid' => $team];
        $DB->delete_records(sender::TABLE, ['cmid' => $cmid] + $whose);
        options::touch($cmid);
    }
}
