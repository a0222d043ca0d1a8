<?php
// The hooks by which Moodle finds the plugin.

defined('MOODLE_INTERNAL') || die();

use plagiarism_humaninv\badge;
use plagiarism_humaninv\options;
use plagiarism_humaninv\site;

require_once($CFG->dirroot . '/plagiarism/lib.php');

class plagiarism_plugin_humaninv extends plagiarism_plugin {
    public function get_links($linkarray) {
        return badge::for_item($linkarray);
    }

    public function print_disclosure($cmid) {
        global $OUTPUT;
        if (!options::is_on((int) $cmid)) {
            return '';
        }
        return $OUTPUT->box(nl2br(s(site::disclosure())), 'generalbox plagiarism-humaninv-disclosure');
    }
}

function plagiarism_humaninv_coursemodule_standard_elements($formwrapper, $mform) {
    $current = $formwrapper->get_current();
    if (($current->modulename ?? '') !== 'assign' || !site::is_on()) {
        return;
    }
    if (!has_capability('plagiarism/humaninv:enable', $formwrapper->get_context())) {
        return;
    }
    $options = options::of((int) ($current->coursemodule ?? 0));
    $mform->addElement('header', 'humaninv', get_string('section', 'plagiarism_humaninv'));
    $mform->addElement('advcheckbox', 'humaninv_enabled', get_string('enable', 'plagiarism_humaninv'));
    $mform->addHelpButton('humaninv_enabled', 'enable', 'plagiarism_humaninv');
    $mform->setDefault('humaninv_enabled', $options->enabled ?? 0);
    $mform->addElement('text', 'humaninv_threshold', get_string('threshold', 'plagiarism_humaninv'), ['size' => 5]);
    $mform->setType('humaninv_threshold', PARAM_RAW_TRIMMED);
    $mform->addHelpButton('humaninv_threshold', 'threshold', 'plagiarism_humaninv');
    $mform->setDefault('humaninv_threshold', format_float($options->threshold ?? null, 2));
    $mform->hideIf('humaninv_threshold', 'humaninv_enabled');
}

function plagiarism_humaninv_coursemodule_validation($formwrapper, $data) {
    if (options::parse_threshold($data['humaninv_threshold'] ?? '') === false) {
        return ['humaninv_threshold' => get_string('threshold_invalid', 'plagiarism_humaninv')];
    }
    return [];
}

function plagiarism_humaninv_coursemodule_edit_post_actions($data, $course) {
    // The fields are absent when code makes the activity, or the user may not change them.
    if ($data->modulename === 'assign' && isset($data->humaninv_enabled)) {
        $cmid = (int) $data->coursemodule;
        // A field that the form hides is not submitted.
        $typed = $data->humaninv_enabled ? ($data->humaninv_threshold ?? '') : options::of($cmid)?->threshold;
        $threshold = options::parse_threshold((string) $typed);
        options::save($cmid, (bool) $data->humaninv_enabled, $threshold === false ? null : $threshold);
    }
    return $data;
}
