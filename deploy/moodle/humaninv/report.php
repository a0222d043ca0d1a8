<?php
// Checks that the user may see a report, and sends them to the service with a one-time ticket.

use plagiarism_humaninv\assignment;
use plagiarism_humaninv\client;
use plagiarism_humaninv\options;
use plagiarism_humaninv\protocol;
use plagiarism_humaninv\viewer;

require_once(__DIR__ . '/../../config.php');

// Neither names the student, so the address is safe under blind marking.
$cmid = required_param('id', PARAM_INT);
$document = required_param('document', PARAM_ALPHANUMEXT);

[$course, $cm] = get_course_and_cm_from_cmid($cmid, 'assign');
$PAGE->set_url('/plagiarism/humaninv/report.php', ['id' => $cmid, 'document' => $document]);
require_login($course, false, $cm);

$assignment = assignment::find($cmid);
$viewer = new viewer($assignment);
$submission = $assignment->submission_with($document);
if (!options::is_on($cmid) || !$submission || !$viewer->may_open($submission)) {
    throw new required_capability_exception($cm->context, 'plagiarism/humaninv:viewreport', 'nopermissions', '');
}

// They may change the threshold there, or have the work scored again.
options::touch($cmid);
redirect(client::link(protocol::ticket(
    user: $USER->id,
    name: fullname($USER),
    course: $course->id,
    cmid: $cmid,
    document: $document,
    wholecourse: $viewer->sees_whole_course(),
    groups: $viewer->groups,
)));
