apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: facehull
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: facehull }
  minReplicas: 2
  maxReplicas: 5 # each opens up to 16 connections, and PostgreSQL allows 100 by default
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 70 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: facehull
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: facehull }
