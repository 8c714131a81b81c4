#!/usr/bin/env bash
# Has promtool check and test the alert rules, and parse the dashboard's queries.
set -euo pipefail
cd "$(dirname "$0")/.."

promtool=$(hack/promtool.sh)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The spec of a PrometheusRule is a rule file.
sed '1,/^spec:/d' config/prometheus/rules.yaml >"$work/rules.yaml"
cp test/operations/testdata/alerts.yaml "$work"
{
  echo 'groups: [{name: dashboard, rules: ['
  grep -oE '"expr": "([^"\\]|\\.)*"' config/grafana/nodegate.json |
    awk '{ gsub(/\$__rate_interval/, "5m"); print "  {record: query" NR ", " $0 "}," }'
  echo ']}]'
} >"$work/dashboard.yaml"

cd "$work"
"$promtool" check rules rules.yaml dashboard.yaml
"$promtool" test rules alerts.yaml
