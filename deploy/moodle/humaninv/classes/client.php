<?php
namespace plagiarism_humaninv;

/** Calls the service. It is never used while a student or the grading table waits. */
final class client {
    const TIMEOUT_SECONDS = 600;
    /** A wrong secret or address, or a service that is down or busy. */
    const OUTAGES = [401, 404, 429, 502, 503, 504];

    /** `$files` are stored files, by the name of their part. */
    public static function call(string $action, array $message, array $files = []): array {
        global $CFG;
        require_once($CFG->libdir . '/filelib.php');
        [$json, $token] = protocol::request(site::secret(), $CFG->wwwroot, $action, $message);
        $curl = new \curl(['ignoresecurity' => (bool) get_config('plagiarism_humaninv', 'local')]);
        $curl->setHeader(["Authorization: Bearer $token", 'Expect:']);
        // Left to itself, this class checks no certificate, follows redirects and waits for ever.
        $body = $curl->post(site::address() . "/$action", ['message' => $json] + $files, [
            'CURLOPT_SSL_VERIFYPEER' => true,
            'CURLOPT_SSL_VERIFYHOST' => 2,
            'CURLOPT_FOLLOWLOCATION' => false,
            'CURLOPT_CONNECTTIMEOUT' => 10,
            'CURLOPT_TIMEOUT' => $files ? self::TIMEOUT_SECONDS : 60,
        ]);
        if ($curl->get_errno()) {
            throw new service_exception('unreachable', $curl->error);
        }
        // A blocked call sets no error number, and has no status.
        $status = (int) ($curl->get_info()['http_code'] ?? 0) ?: throw new service_exception('blocked');
        $answer = json_decode((string) $body, true);
        if ($status >= 400) {
            $details = ['status' => $status, 'message' => $answer['message'] ?? ''];
            throw new service_exception('refused', $details, in_array($status, self::OUTAGES));
        }
        if ($status >= 300 || !is_array($answer)) {
            throw new service_exception('strange');
        }
        return $answer;
    }

    public static function link(array $ticket): \moodle_url {
        global $CFG;
        $token = protocol::token(site::secret(), $CFG->wwwroot, 'open', $ticket, protocol::TICKET_SECONDS);
        return new \moodle_url(site::address() . '/open', ['token' => $token]);
    }
}
