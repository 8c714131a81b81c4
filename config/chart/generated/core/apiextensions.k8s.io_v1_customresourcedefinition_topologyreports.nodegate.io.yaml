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
  name: topologyreports.nodegate.io
spec:
  group: nodegate.io
  names:
    categories:
    - nodegate
    kind: TopologyReport
    listKind: TopologyReportList
    plural: topologyreports
    singular: topologyreport
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.upToDate
      name: Up-to-date
      type: string
    - jsonPath: .status.differenceCount
      name: Differences
      type: integer
    - jsonPath: .status.reason
      name: Reason
      type: string
    - jsonPath: .status.class
      name: Class
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      priority: 1
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: TopologyReport is nodegate's view of the Cluster of the same
          name, which owns it.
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
              class:
                description: Class is the Cluster's ClusterClass, as namespace/name.
                type: string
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
              differenceCount:
                description: DifferenceCount counts the differences, listed or not.
                format: int32
                type: integer
              differences:
                description: Differences have lasted longer than propagation takes.
                  The list is capped.
                items:
                  description: Difference is one piece of metadata that did not arrive.
                  properties:
                    field:
                      description: Field is the map that holds the key, such as metadata.labels.
                      type: string
                    found:
                      description: Found is given for labels only.
                      type: string
                    key:
                      type: string
                    kind:
                      type: string
                    name:
                      description: Name is the object's, or the worker's where its
                        object is missing.
                      type: string
                    problem:
                      description: Problem says how an object departs from its topology.
                      type: string
                    source:
                      description: Source is where the wanted value is written.
                      type: string
                    wanted:
                      description: 'Wanted is given for labels only: an annotation
                        may be secret.'
                      type: string
                  required:
                  - kind
                  - problem
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              differencesOmitted:
                description: DifferencesOmitted counts the differences past the cap.
                format: int32
                type: integer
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
                description: Groups lists those that are behind first. It is capped.
                items:
                  description: GroupProgress is the rollout of a control plane, MachineDeployment
                    or MachinePool.
                  properties:
                    kind:
                      description: GroupKind says what holds a group of machines.
                      type: string
                    machine:
                      description: Machine is the one that holds up a stalled rollout.
                      type: string
                    message:
                      description: Message says why the group is waiting or stalled.
                      type: string
                    name:
                      type: string
                    resumedAt:
                      description: ResumedAt is when the rollout under way stopped
                        waiting. The time before does not count towards a stall.
                      format: date-time
                      type: string
                    state:
                      description: RolloutState says where a group's rollout stands.
                      type: string
                    total:
                      format: int32
                      type: integer
                    upToDate:
                      description: UpToDate counts the machines that have the group's
                        spec and the Cluster's version.
                      format: int32
                      type: integer
                    worker:
                      description: Worker is the group's name in the Cluster.
                      type: string
                  required:
                  - kind
                  - name
                  - state
                  - total
                  - upToDate
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              groupsOmitted:
                description: GroupsOmitted counts the groups past the cap.
                format: int32
                type: integer
              notChecked:
                description: NotChecked says what the audit had to leave out, and
                  why.
                items:
                  type: string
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
              sourceGeneration:
                description: SourceGeneration is the generation of the object that
                  the status describes.
                format: int64
                type: integer
              upToDate:
                description: UpToDate is the machines that are up to date, of all,
                  such as 7/10.
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
