<?php
defined('MOODLE_INTERNAL') || die();

$tasks = [
    [
        'classname' => '\plagiarism_humaninv\task\sweep',
        'blocking' => 0,
        'minute' => '*',
        'hour' => '*',
        'day' => '*',
        'month' => '*',
        'dayofweek' => '*',
    ],
];
