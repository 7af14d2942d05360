-- A job that never started gives no measure of GitHub's clock against the cluster's, so its times get this much room.
CREATE MACRO unmeasured_skew() AS INTERVAL 1 MINUTE
