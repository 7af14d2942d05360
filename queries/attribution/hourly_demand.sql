-- For `review`: one period's demand in each hour. Several periods may each have a part of one hour.
FROM demand_by_hour(job_demands)
