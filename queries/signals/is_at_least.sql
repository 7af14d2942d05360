-- Compares versions of ARC. It is null for a name without a number, such as `canary`.
CREATE MACRO version_numbers(version) AS string_split(captured(version, '^v?(\d{1,9}(?:\.\d{1,9})+)'), '.')::INTEGER[];

CREATE MACRO is_at_least(version, oldest) AS version_numbers(version) >= string_split(oldest, '.')::INTEGER[]
