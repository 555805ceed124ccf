<?xml version='1.0'?>
<qrstat xmlns:xsd="http://arc.liv.ac.uk/repos/darcs/sge/source/dist/util/resources/schemas/qrstat/qrstat.xsd">
   <ar_summary>
      <id>10</id>
      <name>rgw1-cd34</name>
      <owner>root</owner>
      <state>r</state>
      <start_time>2027-01-02T12:01:19</start_time>
      <end_time>2027-01-02T12:02:23</end_time>
      <duration>00:01:04</duration>
      <submission_time>2027-01-02T12:01:19</submission_time>
      <group>root</group>
      <account>sge</account>
      <granted_slots_list>
         <granted_slots  queue_instance="short.q@localhost" slots="2"/>
      </granted_slots_list>
      <granted_parallel_environment>
         <parallel_environment>smp</parallel_environment>
         <slots>2</slots>
      </granted_parallel_environment>
      <acl_list>
         <acl  user="alice"/>
         <acl  user="bob"/>
      </acl_list>
   </ar_summary>
   <ar_summary>
      <id>11</id>
      <name>theirs</name>
      <owner>root</owner>
      <state>w</state>
      <start_time>2027-01-02T12:17:59</start_time>
      <end_time>2027-01-02T12:27:59</end_time>
      <duration>00:10:00</duration>
      <submission_time>2027-01-02T12:01:19</submission_time>
      <group>root</group>
      <account>sge</account>
      <granted_slots_list>
         <granted_slots  queue_instance="short.q@localhost" slots="1"/>
      </granted_slots_list>
   </ar_summary>
</qrstat>
