<?xml version='1.0'?>
<job_info  xmlns:xsd="http://arc.liv.ac.uk/repos/darcs/sge/source/dist/util/resources/schemas/qstat/qstat.xsd">
  <queue_info>
    <Queue-List>
      <name>all.q@localhost</name>
      <qtype>BIP</qtype>
      <slots_used>3</slots_used>
      <slots_resv>0</slots_resv>
      <slots_total>3</slots_total>
      <load_avg>1.42188</load_avg>
      <arch>lx-amd64</arch>
      <job_list state="running">
        <JB_job_number>62</JB_job_number>
        <JAT_prio>0.25002</JAT_prio>
        <JB_name>suspended.gw1-ab12</JB_name>
        <JB_owner>alice</JB_owner>
        <state>s</state>
        <JAT_start_time>2027-01-02T12:01:29</JAT_start_time>
        <slots>1</slots>
        <full_job_name>suspended.gw1-ab12</full_job_name>
        <hard_req_queue>all.q</hard_req_queue>
        <binding>NONE</binding>
      </job_list>
      <job_list state="running">
        <JB_job_number>63</JB_job_number>
        <JAT_prio>0.75000</JAT_prio>
        <JB_name>wide.gw1-ab12</JB_name>
        <JB_owner>alice</JB_owner>
        <state>r</state>
        <JAT_start_time>2027-01-02T12:01:30</JAT_start_time>
        <slots>2</slots>
        <full_job_name>wide.gw1-ab12</full_job_name>
        <requested_pe name="mpi">8</requested_pe>
        <granted_pe name="mpi">8</granted_pe>
        <hard_request name="h_rt" resource_contribution="0.000000">500</hard_request>
        <binding>NONE</binding>
      </job_list>
    </Queue-List>
    <Queue-List>
      <name>short.q@localhost</name>
      <qtype>BIP</qtype>
      <slots_used>2</slots_used>
      <slots_resv>2</slots_resv>
      <slots_total>4</slots_total>
      <load_avg>1.42188</load_avg>
      <arch>lx-amd64</arch>
      <job_list state="running">
        <JB_job_number>63</JB_job_number>
        <JAT_prio>0.75000</JAT_prio>
        <JB_name>wide.gw1-ab12</JB_name>
        <JB_owner>alice</JB_owner>
        <state>r</state>
        <JAT_start_time>2027-01-02T12:01:30</JAT_start_time>
        <slots>2</slots>
        <full_job_name>wide.gw1-ab12</full_job_name>
        <requested_pe name="mpi">8</requested_pe>
        <granted_pe name="mpi">8</granted_pe>
        <hard_request name="h_rt" resource_contribution="0.000000">500</hard_request>
        <binding>NONE</binding>
      </job_list>
    </Queue-List>
    <Queue-List>
      <name>vip.q@localhost</name>
      <qtype>BIP</qtype>
      <slots_used>4</slots_used>
      <slots_resv>0</slots_resv>
      <slots_total>4</slots_total>
      <load_avg>1.42188</load_avg>
      <arch>lx-amd64</arch>
      <job_list state="running">
        <JB_job_number>63</JB_job_number>
        <JAT_prio>0.75000</JAT_prio>
        <JB_name>wide.gw1-ab12</JB_name>
        <JB_owner>alice</JB_owner>
        <state>r</state>
        <JAT_start_time>2027-01-02T12:01:30</JAT_start_time>
        <slots>4</slots>
        <full_job_name>wide.gw1-ab12</full_job_name>
        <requested_pe name="mpi">8</requested_pe>
        <granted_pe name="mpi">8</granted_pe>
        <hard_request name="h_rt" resource_contribution="0.000000">500</hard_request>
        <binding>NONE</binding>
      </job_list>
    </Queue-List>
  </queue_info>
  <job_info>
  </job_info>
</job_info>
