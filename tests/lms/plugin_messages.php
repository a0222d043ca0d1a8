<?php
// Runs the plugin's protocol class for test_plugin_contract.py. Standard input is JSON, in which
// {"call": NAME, "with": ARGUMENTS} stands for the result of that method.

require(__DIR__ . '/../../deploy/moodle/humaninv/classes/protocol.php');

function evaluate(mixed $value): mixed {
    if (!is_array($value)) {
        return $value;
    }
    $value = array_map('evaluate', $value);
    return isset($value['call']) ? \plagiarism_humaninv\protocol::{$value['call']}(...$value['with']) : $value;
}

echo json_encode(evaluate(json_decode(file_get_contents('php://stdin'), true)));
