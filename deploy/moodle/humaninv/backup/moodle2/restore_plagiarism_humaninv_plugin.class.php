<?php
defined('MOODLE_INTERNAL') || die();

use plagiarism_humaninv\options;

class restore_plagiarism_humaninv_plugin extends restore_plagiarism_plugin {
    protected function define_module_plugin_structure() {
        return [new restore_path_element('plagiarism_humaninv_options', $this->get_pathfor('/options'))];
    }

    public function process_plagiarism_humaninv_options($data) {
        // A backup file can have been edited, so it is checked like the form.
        $threshold = options::parse_threshold((string) $data['threshold']);
        options::save($this->task->get_moduleid(), (bool) $data['enabled'], $threshold === false ? null : $threshold);
    }
}
