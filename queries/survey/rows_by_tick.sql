-- How much there is to digest in each tick that has anything. An object costs as much as several lines.
WITH cost AS (SELECT 4 AS of_an_object)

SELECT
    (epoch(first_tick) / epoch(tick()))::BIGINT AS number,
    sum(row_count * if(part = 'objects', of_an_object, 1))::BIGINT AS weight
FROM census, cost, dating
WHERE part != 'coverage' AND first_tick < misdated_since
GROUP BY ALL
