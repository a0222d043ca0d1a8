<?php
// The site's settings. For a plagiarism plugin this is a page of its own.

use plagiarism_humaninv\client;
use plagiarism_humaninv\service_exception;
use plagiarism_humaninv\site;

require_once(__DIR__ . '/../../config.php');
require_once($CFG->libdir . '/adminlib.php');

admin_externalpage_setup('plagiarismhumaninv');

$form = new \plagiarism_humaninv\form\site_settings();
if ($data = $form->get_data()) {
    site::save($data);
    try {
        $name = client::call('ping', [])['connection'] ?? throw new service_exception('strange');
        \core\notification::success(get_string('connected', 'plagiarism_humaninv', s($name)));
    } catch (service_exception $problem) {
        \core\notification::error(s($problem->getMessage()));
    }
    redirect($PAGE->url);
}
$form->set_data(['secret' => '', 'disclosure' => site::disclosure()] + (array) get_config('plagiarism_humaninv'));

echo $OUTPUT->header();
echo $OUTPUT->heading(get_string('pluginname', 'plagiarism_humaninv'));
if (empty($CFG->enableplagiarism)) {
    echo $OUTPUT->notification(s(get_string('plagiarismoff', 'plagiarism_humaninv')), 'warning');
}
$form->display();
echo $OUTPUT->footer();
