-- The lengths of time and the shares by which incidents are grouped, chained and tied to jobs.

-- A fault that returns within this time is the same incident.
CREATE MACRO longest_pause_in_incident() AS INTERVAL 90 SECOND;

-- A cause's line may be logged this long after its consequence's.
CREATE MACRO longest_reporting_delay() AS INTERVAL 30 SECOND;

-- A consequence, or a supporting line, may be this far from the fault itself.
CREATE MACRO longest_aftermath() AS INTERVAL 2 MINUTE;

-- A fault that held a job for less than this did not matter to it.
CREATE MACRO shortest_hold_up() AS INTERVAL 15 SECOND;

-- A fault that covers less of a wait than this does not explain it.
CREATE MACRO least_share_of_wait() AS 1 / 5;

-- A wait shorter than this needs no explanation from a fault whose time is unknown.
CREATE MACRO shortest_odd_wait() AS INTERVAL 1 MINUTE;

-- After this long without a sign of a fault, and with nobody watching, it may well be over; then it probably is.
CREATE MACRO doubtful_silence() AS INTERVAL 30 MINUTE;

CREATE MACRO telling_silence() AS INTERVAL 1 DAY;

-- The listener may hear of a job this long before the line that shows the recovery.
CREATE MACRO recovery_lead() AS INTERVAL 5 SECOND;

-- GitHub's clock and the cluster's may differ by this much.
CREATE MACRO clock_slack() AS INTERVAL 15 SECOND
