-- Coverage is written with every capture, and is far smaller than what it covers.
UPDATE asked SET store_end = (SELECT max(until) FROM last_coverage WHERE NOT gap) RETURNING store_end
