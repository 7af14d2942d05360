SELECT greatest((SELECT max(time) FROM last_logs), (SELECT max(time) FROM last_objects)) AS store_end
