<?php
defined('MOODLE_INTERNAL') || die();

/** The settings only. Work that is restored with them is sent again by the sweep. */
class backup_plagiarism_humaninv_plugin extends backup_plagiarism_plugin {
    protected function define_module_plugin_structure() {
        $plugin = $this->get_plugin_element();
        $wrapper = new backup_nested_element($this->get_recommended_name());
        $options = new backup_nested_element('options', ['id'], ['enabled', 'threshold']);
        $plugin->add_child($wrapper);
        $wrapper->add_child($options);
        $options->set_source_table('plagiarism_humaninv_assign', ['cmid' => backup::VAR_MODID]);
        return $plugin;
    }
}
