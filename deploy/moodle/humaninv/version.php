<?php
defined('MOODLE_INTERNAL') || die();

$plugin->component = 'plagiarism_humaninv';
$plugin->version = 2027010400;
$plugin->release = '0.1.0';
$plugin->requires = 2024100700; // Moodle 4.5.
$plugin->maturity = MATURITY_BETA;
$plugin->dependencies = ['mod_assign' => ANY_VERSION];
