# Collects one cudoctor report from each host, and leaves nothing there. docs/reference/report.md has the use.
- name: Collect cudoctor reports
  hosts: all
  gather_facts: false
  vars:
    cudoctor_linux: "{{ playbook_dir }}/../build/release/cudoctor"
    cudoctor_windows: "{{ playbook_dir }}/../build/windows/cudoctor.exe"
    cudoctor_reports: "{{ lookup('ansible.builtin.env', 'PWD') }}/reports"
    cudoctor_arguments: "{{ ['report'] + ([cudoctor_target] if cudoctor_target is defined else ['--all']) }}"
    cudoctor_on_windows: >-
      {{ ansible_shell_type | default('sh') in ['powershell', 'cmd']
         or ansible_connection | default('ssh') in ['winrm', 'psrp'] }}
  tasks:
    # Included, so that a fleet without Windows needs no ansible.windows collection.
    - name: Make and fetch the report
      ansible.builtin.include_tasks: "{{ 'windows' if cudoctor_on_windows else 'linux' }}.yml"
