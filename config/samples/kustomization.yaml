resources:
  - karpenter_v1_ec2nodeclass.yaml
  - nodegate_v1alpha1_launchclass.yaml
  - nodegate_v1alpha1_nodegroupmonitor.yaml
  - nodegate_v1alpha1_nodepolicy.yaml
