# Groups are discovered. Write a monitor only to change a threshold; it replaces the discovered one.
apiVersion: nodegate.io/v1alpha1
kind: NodeGroupMonitor
metadata:
  name: system
spec:
  source:
    kind: AutoScalingGroup
    name: system
  launchClass: workers
  thresholds:
    toleratedUnready: 1
    provisioningTimeout: 10m
