-- The lines by which a controller shows that it is at work.
CREATE VIEW controller_work AS
FROM signals
WHERE origin = 'log' AND component = 'controller' AND time IS NOT NULL AND signal IN (
    'controller-started', 'runner-requested', 'runner-created', 'runner-registered', 'pod-created', 'pod-gone', 'runner-finished',
    'runner-gone', 'runner-deregistered', 'listener-created', 'listener-deleted'
)
