apiVersion: v1
kind: Service
metadata:
  name: facehull
spec:
  selector: { app: facehull }
  ports:
    - { name: http, port: 80, targetPort: http }
