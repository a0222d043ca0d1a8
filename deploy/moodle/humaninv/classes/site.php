<?php
namespace plagiarism_humaninv;

/** The site's settings. */
final class site {
    /** Moodle runs observers, tasks and form callbacks whether or not these two are on. */
    public static function is_on(): bool {
        global $CFG;
        return !empty($CFG->enableplagiarism) && get_config('plagiarism_humaninv', 'enabled');
    }

    public static function address(): string {
        return (string) get_config('plagiarism_humaninv', 'address');
    }

    public static function secret(): string {
        try {
            $secret = \core\encryption::decrypt((string) get_config('plagiarism_humaninv', 'secret'));
        } catch (\moodle_exception) {
            $secret = '';
        }
        return $secret ?: throw new service_exception('notset');
    }

    public static function disclosure(): string {
        return get_config('plagiarism_humaninv', 'disclosure') ?: get_string('disclosure_default', 'plagiarism_humaninv');
    }

    public static function save(\stdClass $data): void {
        set_config('enabled', $data->enabled, 'plagiarism_humaninv');
        set_config('address', rtrim($data->address, '/'), 'plagiarism_humaninv');
        set_config('local', $data->local, 'plagiarism_humaninv');
        set_config('disclosure', $data->disclosure, 'plagiarism_humaninv');
        if ($data->secret !== '') {
            set_config('secret', \core\encryption::encrypt($data->secret), 'plagiarism_humaninv');
        }
        \core_plugin_manager::reset_caches();
    }
}
