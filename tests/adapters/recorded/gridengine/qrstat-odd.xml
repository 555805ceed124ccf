<?xml version='1.0'?>
<qrstat xmlns:xsd="http://arc.liv.ac.uk/repos/darcs/sge/source/dist/util/resources/schemas/qrstat/qrstat.xsd">
   <ar_summary>
      <id>2</id>
      <name>a<&b</name>
      <owner>root</owner>
      <state>W</state>
      <start_time>2030-01-01T00:00:00</start_time>
      <end_time>2030-01-01T00:01:40</end_time>
      <duration>00:01:40</duration>
      <message>reserved queue all.q@localhost is unknown</message>
      <submission_time>2027-01-02T12:14:58</submission_time>
      <group>root</group>
      <account>x<&</account>
      <resource_list>
         <resource name="arch" type="*|<&""/>
      </resource_list>
      <granted_slots_list>
         <granted_slots  queue_instance="all.q@localhost" slots="1"/>
      </granted_slots_list>
   </ar_summary>
</qrstat>
