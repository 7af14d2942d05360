-- A listener's poll that brings no news returns after about 50 seconds. One that took this long was such a poll.
CREATE MACRO empty_poll() AS INTERVAL 40 SECOND;

-- A listener that is silent for longer than this is not polling.
CREATE MACRO longest_poll() AS INTERVAL 2 MINUTE
