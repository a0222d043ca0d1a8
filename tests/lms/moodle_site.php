<?php
// Acts inside a throwaway Moodle for test_real_moodle.py: php moodle_site.php DIR ACTION JSON.
// Every person here is invented.

define('CLI_SCRIPT', true);
require($argv[1] . '/config.php');
require_once($CFG->libdir . '/testing/generator/lib.php');
require_once($CFG->dirroot . '/mod/assign/locallib.php');
require_once($CFG->dirroot . '/mod/lti/locallib.php');
require_once($CFG->dirroot . '/course/lib.php');
require_once($CFG->dirroot . '/webservice/lib.php');

use core_privacy\local\request\approved_contextlist;

\core\session\manager::set_user(get_admin());
echo "\n", json_encode(('do_' . $argv[2])(...json_decode($argv[3], true)));

function do_prepare(string $password, array $functions, array $capabilities): array {
    global $DB;
    $settings = [
        'enableplagiarism' => 1, 'enablewebservices' => 1, 'webserviceprotocols' => 'rest',
        'noemailever' => 1, 'noreplyaddress' => 'noreply@example.com',
        'disableupdatenotifications' => 1, 'debug' => DEBUG_DEVELOPER, 'debugdisplay' => 1,
    ];
    array_map('set_config', array_keys($settings), $settings);
    // Cron should run the plugin's tasks, and none that calls out to the internet.
    $DB->set_field_select('task_scheduled', 'disabled', 1, "component <> 'plagiarism_humaninv'");
    $DB->set_field('message_processors', 'enabled', 0, ['name' => 'email']);
    $DB->set_field('tool_usertours_tours', 'enabled', 0);
    foreach (['task_adhoc', 'plagiarism_humaninv_assign', 'plagiarism_humaninv_sent', 'lti_types'] as $table) {
        $DB->delete_records($table);
    }
    unset_config('secret', 'plagiarism_humaninv');

    [$make, $tag] = [new testing_data_generator(), strtolower(random_string(6))];
    $course = $make->create_course(['fullname' => 'Academic Writing & Thought', 'shortname' => "AW-$tag", 'numsections' => 1]);
    $groups = [];
    foreach (['Red', 'Blue'] as $name) {
        $groups[$name] = $make->create_group(['courseid' => $course->id, 'name' => $name])->id;
    }
    $people = [
        'admin' => ['Site', 'Administrator', null, null],
        'service' => ['Service', 'Account', null, null],
        'teacher' => ['Tess', 'Invented', 'editingteacher', null],
        'tutor' => ['Tom', 'Invented', 'teacher', 'Blue'],
        'ann' => ['Ann', 'Invented', 'student', 'Red'],
        'ben' => ['Ben', 'Invented', 'student', 'Red'],
        'cy' => ['Cy', 'Invented', 'student', 'Blue'],
    ];
    $users = [];
    foreach ($people as $key => [$first, $last, $role, $group]) {
        $user = $make->create_user([
            'username' => "$key-$tag", 'password' => $password, 'firstname' => $first, 'lastname' => $last,
            'email' => "$key@example.com",
        ]);
        set_user_preference('htmleditor', 'textarea', $user);
        set_user_preference('drawer-open-index', false, $user);
        $role && $make->enrol_user($user->id, $course->id, $role);
        $group && groups_add_member($groups[$group], $user->id);
        $users[$key] = ['id' => (int) $user->id, 'username' => $user->username];
    }
    set_config('siteadmins', get_admin()->id . ',' . $users['admin']['id']);

    $system = context_system::instance();
    $role = create_role("Service $tag", "service$tag", '');
    array_map(fn($each) => assign_capability($each, CAP_ALLOW, $role, $system), $capabilities);
    role_assign($role, $users['service']['id'], $system);
    $manager = new webservice();
    $id = $manager->add_external_service((object) ['name' => $tag, 'enabled' => 1, 'restrictedusers' => 0, 'downloadfiles' => 1]);
    array_map(fn($each) => $manager->add_external_function_to_service($each, $id), $functions);
    $service = \core_external\util::get_service_by_id($id);
    $token = \core_external\util::generate_token(EXTERNAL_TOKEN_PERMANENT, $service, $users['service']['id'], $system);
    return ['course' => (int) $course->id, 'users' => $users, 'groups' => $groups, 'token' => $token];
}

function do_assignment(int $course, array $settings): int {
    return (new testing_data_generator())->create_module('assign', $settings + [
        'course' => $course, 'intro' => '<p>Describe how you learned something.</p>', 'submissiondrafts' => 0,
        'assignsubmission_onlinetext_enabled' => 1, 'assignsubmission_file_enabled' => 1,
        'assignsubmission_file_maxfiles' => 5, 'assignsubmission_file_maxsizebytes' => 0,
        'attemptreopenmethod' => 'manual', 'maxattempts' => -1, 'sendstudentnotifications' => 0,
    ])->cmid;
}

/** Each step is [user id, verb, arguments...], done as that user through mod_assign's own methods. */
function do_steps(int $cmid, array $steps): void {
    foreach ($steps as $step) {
        [$userid, $verb] = $step;
        \core\session\manager::set_user(core_user::get_user($userid));
        [$course, $cm] = get_course_and_cm_from_cmid($cmid, 'assign');
        $assign = new class ($cm->context, $cm, $course) extends assign {
            public function reopen($userid) {
                if ($this->get_instance()->teamsubmission) {
                    $this->set_most_recent_team_submission($this->get_group_submission($userid, 0, false));
                }
                return $this->add_attempt($userid);
            }
        };
        $notices = [];
        $done = match ($verb) {
            'save' => $assign->save_submission(form_with($userid, $step[2], $step[3] ?? []), $notices),
            'submit' => $assign->submit_for_grading((object) [], $notices),
            'remove' => $assign->remove_submission($userid),
            'reopen' => ($_POST['sesskey'] = sesskey()) && $assign->reopen($step[2]),
            'reveal' => $assign->reveal_identities() ?? true,
        };
        $done || throw new coding_exception("Could not $verb: " . json_encode($notices));
    }
}

function form_with(int $userid, string $text, array $paths): stdClass {
    $draft = file_get_unused_draft_itemid();
    foreach ($paths as $name => $path) {
        get_file_storage()->create_file_from_pathname([
            'contextid' => context_user::instance($userid)->id, 'component' => 'user', 'filearea' => 'draft',
            'itemid' => $draft, 'filepath' => '/', 'filename' => $name, 'userid' => $userid,
        ], $path);
    }
    $editor = ['text' => $text, 'format' => FORMAT_HTML, 'itemid' => file_get_unused_draft_itemid()];
    return (object) ['files_filemanager' => $draft, 'onlinetext_editor' => $editor];
}

/** As if enough time had passed for every task to be due. Returns how many of ours are queued. */
function do_wait(bool $losetasks = false): int {
    global $DB;
    $DB->delete_records_select('task_adhoc', $losetasks ? '1 = 1' : "component <> 'plagiarism_humaninv'");
    $DB->set_field('task_adhoc', 'nextruntime', 1);
    $DB->execute("UPDATE {task_scheduled} SET lastruntime = 1, nextruntime = 1 WHERE component = 'plagiarism_humaninv'");
    $DB->set_field('plagiarism_humaninv_assign', 'timedue', 0);
    return $DB->count_records('task_adhoc');
}

function do_configure(string $name, string $value): void {
    set_config($name, $value, 'plagiarism_humaninv');
}

function do_export(int $userid): array {
    $manager = new \core_privacy\manager();
    $contexts = \plagiarism_humaninv\privacy\provider::get_contexts_for_userid($userid)->get_contextids();
    $approved = new \core_privacy\local\request\contextlist_collection($userid);
    $approved->add_contextlist(new approved_contextlist(core_user::get_user($userid), 'plagiarism_humaninv', $contexts));
    $manager->component_is_compliant('plagiarism_humaninv') || throw new coding_exception('Not compliant');
    $zip = new ZipArchive();
    $zip->open($manager->export_user_data($approved));
    $names = array_map($zip->getNameIndex(...), range(0, $zip->numFiles - 1));
    return array_values(array_map(fn($name) => json_decode($zip->getFromName($name)), preg_grep('~/humaninv/data.json$~', $names)));
}

function do_erase(int $userid): void {
    $contexts = \mod_assign\privacy\provider::get_contexts_for_userid($userid)->get_contextids();
    \mod_assign\privacy\provider::delete_data_for_user(new approved_contextlist(core_user::get_user($userid), 'mod_assign', $contexts));
}

/** Duplicating is a backup and a restore. */
function do_duplicate(int $cmid): int {
    return duplicate_module(...get_course_and_cm_from_cmid($cmid))->id;
}

function do_delete(int $cmid): void {
    course_delete_module($cmid);
}

function do_reset(int $course): void {
    reset_course_userdata((object) ['id' => $course, 'reset_assign_submissions' => 1]);
}

/** Activates the tool that has just been registered, and adds it to the course. */
function do_tool(int $course): int {
    global $DB;
    $type = $DB->get_field('lti_types', 'MAX(id)', []);
    lti_set_state_for_type($type, LTI_TOOL_STATE_CONFIGURED);
    $settings = ['course' => $course, 'typeid' => $type, 'name' => 'Writing reports', 'grade' => 0];
    $settings += array_fill_keys(['toolurl', 'resourcekey', 'password'], '');
    return (new testing_data_generator())->create_module('lti', $settings)->cmid;
}
