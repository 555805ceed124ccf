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
   </ar_summary>
   <ar_summary>
      <id>11</id>
      <name>theirs</name>
      <owner>root</owner>
      <state>w</state>
      <start_time>2027-01-02T12:17:59</start_time>
      <end_time>2027-01-02T12:27:59</end_time>
      <duration>00:10:00</duration>
   </ar_summary>
</qrstat>
