apiVersion: v2
name: forensics
description: Records Actions Runner Controller, so that a run's wait or failure can be explained afterwards
type: application
version: 0.1.0
appVersion: 0.1.0
