<?php
namespace plagiarism_humaninv\privacy;

use core_privacy\local\metadata\collection;
use core_privacy\local\request\approved_contextlist;
use core_privacy\local\request\approved_userlist;
use core_privacy\local\request\contextlist;
use core_privacy\local\request\userlist;
use core_privacy\local\request\writer;
use plagiarism_humaninv\assignment;
use plagiarism_humaninv\client;
use plagiarism_humaninv\protocol;
use plagiarism_humaninv\site;
use plagiarism_humaninv\task\erase;

/**
 * Passes export and erasure on to the service.
 *
 * Moodle calls a plagiarism provider for the files and texts that exist now. The service may also
 * hold work that has since been removed, so this is an ordinary provider as well.
 */
class provider implements
    \core_plagiarism\privacy\plagiarism_provider,
    \core_plagiarism\privacy\plagiarism_user_provider,
    \core_privacy\local\metadata\provider,
    \core_privacy\local\request\core_userlist_provider,
    \core_privacy\local\request\plugin\provider {

    /** Every assignment with a submission, since `humaninv backfill` takes work without the plugin. */
    private const SUBMISSIONS = "FROM {assign_submission} s
        JOIN {modules} m ON m.name = 'assign'
        JOIN {course_modules} cm ON cm.module = m.id AND cm.instance = s.assignment
        JOIN {context} c ON c.instanceid = cm.id AND c.contextlevel = " . CONTEXT_MODULE;

    public static function get_metadata(collection $collection): collection {
        $described = fn($prefix, ...$fields) => array_combine($fields, array_map(fn($each) => "$prefix:$each", $fields));
        [$sent, $service] = ['privacy:metadata:sent', 'privacy:metadata:service'];
        return $collection
            ->add_database_table('plagiarism_humaninv_sent', $described($sent, 'userid', 'documents'), $sent)
            ->add_external_location_link('humaninv', $described($service, 'userid', 'name', 'groups', 'content'), $service);
    }

    /** Moodle stops reading such a list at its first repeat. */
    public static function get_contexts_for_userid(int $userid): contextlist {
        return (new contextlist())->add_from_sql('SELECT DISTINCT c.id ' . self::SUBMISSIONS . ' WHERE s.userid = :id', ['id' => $userid]);
    }

    public static function get_users_in_context(userlist $userlist) {
        $sql = 'SELECT DISTINCT s.userid ' . self::SUBMISSIONS . ' WHERE c.id = :id';
        $userlist->add_from_sql('userid', $sql, ['id' => $userlist->get_context()->id]);
    }

    /** If the service cannot be reached this throws, and Moodle tells the privacy officer. */
    public static function export_user_data(approved_contextlist $contextlist) {
        $userid = (int) $contextlist->get_user()->id;
        foreach (site::address() ? $contextlist : [] as $context) {
            if ($assignment = self::assignment_in($context)) {
                $assign = $assignment->assign;
                $team = $assign->get_default_instance()->teamsubmission ? $assign->get_submission_group($userid)->id ?? 0 : null;
                $held = client::call('export', protocol::subject($assignment->cm->id, $userid, $team));
                if ($held['submissions']) {
                    writer::with_context($context)->export_data([get_string('pluginname', 'plagiarism_humaninv')], (object) $held);
                }
            }
        }
    }

    /** Nothing for each file, since `export_user_data` exports all of them together. */
    public static function export_plagiarism_user_data(int $userid, \context $context, array $subcontext, array $linkarray) {
    }

    public static function delete_plagiarism_for_context(\context $context) {
        if (self::assignment_in($context)) {
            erase::queue($context->instanceid);
        }
    }

    /** A team's work stays, as it does in Moodle. The service has no member's name with it. */
    public static function delete_plagiarism_for_users(array $userids, \context $context) {
        foreach (self::assignment_in($context) ? array_filter($userids) : [] as $userid) {
            erase::queue($context->instanceid, $userid);
        }
    }

    public static function delete_plagiarism_for_user(int $userid, \context $context) {
        self::delete_plagiarism_for_users([$userid], $context);
    }

    public static function delete_data_for_all_users_in_context(\context $context) {
        self::delete_plagiarism_for_context($context);
    }

    public static function delete_data_for_users(approved_userlist $userlist) {
        self::delete_plagiarism_for_users($userlist->get_userids(), $userlist->get_context());
    }

    public static function delete_data_for_user(approved_contextlist $contextlist) {
        foreach ($contextlist as $context) {
            self::delete_plagiarism_for_user($contextlist->get_user()->id, $context);
        }
    }

    private static function assignment_in(\context $context): ?assignment {
        return $context->contextlevel == CONTEXT_MODULE ? assignment::find($context->instanceid) : null;
    }
}
