<?php
namespace plagiarism_humaninv;

/** A call to the service failed. The message is plain text, for a teacher or an administrator. */
class service_exception extends \RuntimeException {
    /** With `$outage`, the fault is not with this request, so others would fail too. */
    public function __construct(string $identifier, mixed $details = null, public readonly bool $outage = true) {
        parent::__construct(get_string($identifier, 'plagiarism_humaninv', $details));
    }
}
