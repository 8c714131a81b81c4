apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    controller-gen.kubebuilder.io/version: v0.21.0
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/name: nodegate
  name: blueprintreports.nodegate.io
spec:
  group: nodegate.io
  names:
    categories:
    - nodegate
    kind: BlueprintReport
    listKind: BlueprintReportList
    plural: blueprintreports
    singular: blueprintreport
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.resolved
      name: Templates
      type: string
    - jsonPath: .status.clusterCount
      name: Clusters
      type: integer
    - jsonPath: .status.reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      priority: 1
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: BlueprintReport is nodegate's view of the ClusterClass of the
          same name, which owns it.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          status:
            default:
              observedGeneration: 0
            description: The default keeps Flux and Argo CD from taking a new report
              for a ready one.
            properties:
              breakGlass:
                description: BreakGlass is the reason in the object's nodegate.io/break-glass
                  annotation.
                type: string
              clusterCount:
                description: ClusterCount counts the Clusters, of any namespace, that
                  use the class.
                format: int32
                type: integer
              clusters:
                description: Clusters are those Clusters, as namespace/name. The list
                  is capped.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              clustersOmitted:
                description: ClustersOmitted counts the Clusters past the cap.
                format: int32
                type: integer
              conditions:
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              findings:
                description: Findings lists denials first. It is capped.
                items:
                  description: Finding is one violation of a rule.
                  properties:
                    field:
                      description: Field is the path of the value at fault.
                      type: string
                    message:
                      description: Message gives the cause and the fix.
                      type: string
                    policy:
                      description: Policy names the NodePolicy that defines the rule,
                        or that set its mode.
                      type: string
                    rule:
                      description: Rule is the rule's stable id.
                      type: string
                    severity:
                      description: Severity is what a create with this finding would
                        get. With audit or excepted, it would get nothing.
                      enum:
                      - warn
                      - deny
                      - audit
                      - excepted
                      type: string
                  required:
                  - field
                  - message
                  - rule
                  - severity
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              findingsOmitted:
                description: FindingsOmitted counts the findings past the cap.
                format: int32
                type: integer
              groups:
                items:
                  description: BlueprintGroup is the control plane or a worker class
                    of a ClusterClass.
                  properties:
                    annotations:
                      description: Annotations are the keys that the class sets on
                        the group. The list is capped.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    healthCheck:
                      description: HealthCheck sums up the MachineHealthCheck that
                        a class gives a group.
                      properties:
                        machineConditions:
                          description: MachineConditions counts the Machine conditions
                            that make a machine unhealthy.
                          format: int32
                          type: integer
                        nodeConditions:
                          description: NodeConditions counts the Node conditions that
                            make a machine unhealthy.
                          format: int32
                          type: integer
                        nodeStartupTimeoutSeconds:
                          format: int32
                          type: integer
                      type: object
                    keysOmitted:
                      description: KeysOmitted counts the labels and annotations past
                        the caps.
                      format: int32
                      type: integer
                    kind:
                      description: GroupKind says what holds a group of machines.
                      type: string
                    labels:
                      description: Labels are the keys that the class sets on the
                        group. The list is capped.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    workerClass:
                      type: string
                  required:
                  - kind
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              observedGeneration:
                description: ObservedGeneration is the generation of the report that
                  the status describes.
                format: int64
                type: integer
              omittedByPolicy:
                description: OmittedByPolicy counts those of them that are a NodePolicy's,
                  so that its totals are whole.
                items:
                  description: PolicyCount is a number of findings of one NodePolicy.
                  properties:
                    count:
                      description: Count is how many there are.
                      format: int32
                      type: integer
                    policy:
                      description: Policy is the NodePolicy's name.
                      type: string
                    rule:
                      description: Rule is the rule's id.
                      type: string
                    severity:
                      description: Severity is that of the findings.
                      type: string
                  required:
                  - count
                  - policy
                  - rule
                  - severity
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              reason:
                description: Reason is that of the first condition that keeps the
                  report from being ready.
                type: string
              resolved:
                description: Resolved is the templates found, of those named, such
                  as 6/7.
                type: string
              sourceGeneration:
                description: SourceGeneration is the generation of the object that
                  the status describes.
                format: int64
                type: integer
              templates:
                description: Templates lists every reference. The class's schema bounds
                  their number.
                items:
                  description: TemplateStatus is one template reference of a ClusterClass.
                  properties:
                    apiVersion:
                      type: string
                    field:
                      description: Field is the path of the reference in the class.
                      type: string
                    kind:
                      type: string
                    name:
                      type: string
                    reason:
                      description: Reason says why the template is not resolved.
                      type: string
                    resolved:
                      type: boolean
                    role:
                      description: TemplateRole says what a ClusterClass makes from
                        a template.
                      type: string
                    workerClass:
                      description: WorkerClass is set for the templates of a deployment
                        or pool class.
                      type: string
                  required:
                  - field
                  - resolved
                  - role
                  type: object
                type: array
                x-kubernetes-list-type: atomic
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
