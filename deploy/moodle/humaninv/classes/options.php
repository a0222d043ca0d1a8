<?php
namespace plagiarism_humaninv;

/** An assignment's settings, and when the sweep should next look at it. */
final class options {
    const TABLE = 'plagiarism_humaninv_assign';

    public static function of(int $cmid): ?\stdClass {
        global $DB;
        return $DB->get_record(self::TABLE, ['cmid' => $cmid]) ?: null;
    }

    public static function is_on(int $cmid): bool {
        return site::is_on() && self::of($cmid)?->enabled;
    }

    /** Null for nothing, and false for what is no threshold. Both a point and a comma are taken. */
    public static function parse_threshold(string $typed): float|null|false {
        $typed = str_replace(',', '.', trim($typed));
        if ($typed === '') {
            return null;
        }
        return is_numeric($typed) && $typed >= 0 && round((float) $typed, 2) < 1 ? round((float) $typed, 2) : false;
    }

    public static function save(int $cmid, bool $enabled, ?float $threshold): void {
        global $DB;
        $before = self::of($cmid);
        $row = ['cmid' => $cmid, 'enabled' => (int) $enabled, 'threshold' => $threshold];
        if ($before) {
            $DB->update_record(self::TABLE, ['id' => $before->id] + $row);
        } else if ($enabled) {
            $DB->insert_record(self::TABLE, $row);
        }
        if ($enabled && !$before?->enabled) {
            // Switching off and on is how a teacher has everything sent again.
            $DB->set_field(sender::TABLE, 'timesubmitted', 0, ['cmid' => $cmid]);
        }
        self::touch($cmid);
    }

    /** Have the sweep look at it on its next run, and often for a while after. */
    public static function touch(int $cmid): void {
        global $DB;
        $DB->execute('UPDATE {' . self::TABLE . '} SET timeactive = ?, timedue = 0 WHERE cmid = ?', [time(), $cmid]);
    }
}
