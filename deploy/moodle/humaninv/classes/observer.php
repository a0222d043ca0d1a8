<?php
namespace plagiarism_humaninv;

/** These run in the student's request, so they only leave a note for cron. */
final class observer {
    /** With drafts off it fires on every save; with drafts on, only when the work is handed in. */
    public static function submitted(\core\event\base $event): void {
        $cmid = (int) $event->contextinstanceid;
        if (options::is_on($cmid)) {
            $task = new task\send();
            $task->set_custom_data(['cmid' => $cmid, 'submissionid' => (int) $event->objectid]);
            // Even if an equal task exists: it may be running already, or have run out of tries.
            \core\task\manager::queue_adhoc_task($task);
            options::touch($cmid);
        }
    }

    public static function changed(\core\event\base $event): void {
        options::touch((int) $event->contextinstanceid);
    }
}
