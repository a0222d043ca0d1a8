<?php
defined('MOODLE_INTERNAL') || die();

// None is internal, so each waits until the change has been committed.
$observers = [
    [
        'eventname' => '\mod_assign\event\assessable_submitted',
        'callback' => '\plagiarism_humaninv\observer::submitted',
        'internal' => false,
    ],
    [
        'eventname' => '\mod_assign\event\submission_removed',
        'callback' => '\plagiarism_humaninv\observer::changed',
        'internal' => false,
    ],
    [
        'eventname' => '\mod_assign\event\identities_revealed',
        'callback' => '\plagiarism_humaninv\observer::changed',
        'internal' => false,
    ],
];
