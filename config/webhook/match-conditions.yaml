# The API server evaluates these itself, so they hold while nodegate is down.
# A webhook is called only if all are true. A CEL error refuses the request,
# hence the optional (?) lookups.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: validating-webhook-configuration
webhooks:
  - name: ec2nodeclass.validate.nodegate.io
    matchConditions:
      - name: guarded-fields-changed
        expression: oldObject == null || object.?spec != oldObject.?spec
      # Removing a finalizer can change the spec in passing, through another webhook's defaults.
      - name: not-finalizing
        expression: >-
          oldObject == null || !has(oldObject.metadata.deletionTimestamp) ||
          size(object.metadata.?finalizers.orValue([])) >= size(oldObject.metadata.?finalizers.orValue([]))
      # The reason must be new, or a leftover annotation would open the gate for good.
      # A service account may not, or whoever can commit to a GitOps repository could.
      - name: no-break-glass
        expression: >-
          object.metadata.?annotations[?'nodegate.io/break-glass'].orValue('').trim() == '' ||
          (oldObject != null && object.metadata.?annotations[?'nodegate.io/break-glass'] == oldObject.metadata.?annotations[?'nodegate.io/break-glass']) ||
          request.userInfo.username.startsWith('system:serviceaccount:') ||
          !authorizer.group('nodegate.io').resource('nodepolicies').namespace(request.?namespace.orValue('')).check('bypass').allowed()
  # The advisory webhooks fail open. Their conditions only spare needless calls.
  - name: topology.advise.nodegate.io
    matchConditions:
      - name: bears-on-machines
        expression: >-
          request.kind.kind == 'ClusterClass' ? object.?spec != oldObject.?spec :
          object.?spec.?topology != oldObject.?spec.?topology || object.?spec.?clusterNetwork != oldObject.?spec.?clusterNetwork ||
          (object.?spec.?topology.hasValue() && object.metadata.?labels != oldObject.metadata.?labels)
      - name: not-a-dry-run-by-plan
        expression: request.?options.?fieldManager.orValue('') != 'nodegate-plan'
  - name: template.advise.nodegate.io
    matchConditions:
      - name: template-of-a-class
        expression: >-
          request.kind.kind.endsWith('Template') && !oldObject.metadata.?labels[?'topology.cluster.x-k8s.io/owned'].hasValue()
      - name: deleted-or-spec-changed
        expression: object == null || object.?spec != oldObject.?spec
      - name: not-a-dry-run-by-plan
        expression: request.?options.?fieldManager.orValue('') != 'nodegate-plan'
