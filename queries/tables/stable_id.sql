-- A number for whatever `identity` names, which is the same in every period and on every machine.
CREATE MACRO stable_id(identity) AS (md5_number_lower(identity::VARCHAR) >> 1)::BIGINT
