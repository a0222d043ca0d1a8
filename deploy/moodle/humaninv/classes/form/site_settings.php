<?php
namespace plagiarism_humaninv\form;

defined('MOODLE_INTERNAL') || die();

require_once($CFG->libdir . '/formslib.php');

class site_settings extends \moodleform {
    protected function definition() {
        $form = $this->_form;
        $form->addElement('advcheckbox', 'enabled', get_string('enabled', 'plagiarism_humaninv'));
        $fields = [
            'address' => ['text', ['size' => 60]],
            'secret' => ['password', ['size' => 60, 'autocomplete' => 'new-password']],
            'local' => ['advcheckbox', ''],
            'disclosure' => ['textarea', ['rows' => 5, 'cols' => 60]],
        ];
        foreach ($fields as $name => [$type, $attributes]) {
            $form->addElement($type, $name, get_string($name, 'plagiarism_humaninv'), $attributes);
            $form->setType($name, PARAM_RAW_TRIMMED);
            $form->addHelpButton($name, $name, 'plagiarism_humaninv');
        }
        $this->add_action_buttons(false, get_string('saveandtest', 'plagiarism_humaninv'));
    }

    public function validation($data, $files) {
        $errors = parent::validation($data, $files);
        if (!preg_match('~^https?://[^/\s@?#]+/moodle/\d+/?$~', $data['address'])) {
            $errors['address'] = get_string('address_invalid', 'plagiarism_humaninv');
        } else if (str_starts_with($data['address'], 'http:') && !$data['local']) {
            $errors['address'] = get_string('address_plain', 'plagiarism_humaninv');
        }
        if ($data['secret'] === '' && !get_config('plagiarism_humaninv', 'secret')) {
            $errors['secret'] = get_string('required');
        }
        return $errors;
    }
}
