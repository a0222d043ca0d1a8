<?php
namespace plagiarism_humaninv;

/**
 * The messages that pass between plugin and service.
 *
 * It uses nothing of Moodle's, so that the service's tests can run it with PHP alone.
 */
final class protocol {
    /** The service's limit for a file. A larger one is only named, and is recorded as too large. */
    const MAX_FILE_BYTES = 100 * 1024 * 1024;
    /** Its limit for a request, less room for the text. */
    const MAX_TOTAL_BYTES = 280 * 1024 * 1024;
    /** A proxy may take in a whole upload before the service sees its token. */
    const CALL_SECONDS = 900;
    const TICKET_SECONDS = 60;

    /** A JWT that is good for one action, once. */
    public static function token(string $secret, string $site, string $action, array $claims, int $seconds): string {
        $claims += [
            'iss' => $site,
            'aud' => $action,
            'iat' => time(),
            'exp' => time() + $seconds,
            'jti' => bin2hex(random_bytes(16)),
        ];
        $encode = fn(string $bytes) => rtrim(strtr(base64_encode($bytes), '+/', '-_'), '=');
        $signed = $encode(self::json(['alg' => 'HS256', 'typ' => 'JWT'])) . '.' . $encode(self::json($claims));
        return $signed . '.' . $encode(hash_hmac('sha256', $signed, $secret, true));
    }

    /** The form field `message`, and the bearer token that signs it. */
    public static function request(string $secret, string $site, string $action, array $message): array {
        $json = self::json($message);
        return [$json, self::token($secret, $site, $action, ['sha256' => hash('sha256', $json)], self::CALL_SECONDS)];
    }

    public static function assignment(
        int $course,
        string $coursetitle,
        int $cmid,
        string $title,
        string $question,
        bool $blind,
        ?float $threshold,
        bool $separategroups,
        array $unrestricted,
    ): array {
        return [
            'course' => $course,
            'course_title' => $coursetitle,
            'id' => $cmid,
            'title' => $title,
            'question' => $question,
            'blind' => $blind,
            'threshold' => $threshold,
            'separate_groups' => $separategroups,
            'unrestricted' => array_values($unrestricted),
        ];
    }

    /** As in Moodle's own table, a team's work has user 0. */
    public static function author(int $userid, int $groupid, ?string $name, array $groups): array {
        return [
            'user' => $userid ?: null,
            'team' => $userid ? null : $groupid,
            'name' => $name,
            'groups' => array_values($groups),
        ];
    }

    /** The nth file's bytes go in the part `fileN`, unless its checksum is null. */
    public static function file(string $name, int $size, ?string $sha256): array {
        return ['name' => $name, 'size' => $size, 'sha256' => $sha256];
    }

    /** The answer lists a result for each file, and then for the text unless it is empty. */
    public static function delivery(
        array $assignment,
        array $author,
        int $attempt,
        int $modified,
        array $files,
        string $text,
        int $format,
    ): array {
        return compact('assignment', 'author', 'attempt', 'modified', 'files', 'text', 'format');
    }

    public static function known(string $id, array $author, bool $withdrawn): array {
        return compact('id', 'author', 'withdrawn');
    }

    public static function sync(array $assignment, array $submissions): array {
        return compact('assignment', 'submissions');
    }

    /** Whose work to export or erase. With neither a user nor a team, it is everyone's. */
    public static function subject(int $cmid, ?int $user, ?int $team): array {
        return ['assignment' => $cmid, 'user' => $user, 'team' => $team];
    }

    /** Null for `$groups` is every group. */
    public static function ticket(
        int $user,
        string $name,
        int $course,
        int $cmid,
        string $document,
        bool $wholecourse,
        ?array $groups,
    ): array {
        return [
            'sub' => (string) $user,
            'name' => $name,
            'course' => $course,
            'assignment' => $cmid,
            'document' => $document,
            'whole_course' => $wholecourse,
            'groups' => $groups === null ? null : array_values($groups),
        ];
    }

    /** The language string that words a result. */
    public static function wording(array $result): string {
        return $result['status'] === 'scored' ? "scored_{$result['verdict']}" : $result['status'];
    }

    private static function json(array $value): string {
        return json_encode((object) $value, JSON_THROW_ON_ERROR | JSON_INVALID_UTF8_SUBSTITUTE);
    }
}
