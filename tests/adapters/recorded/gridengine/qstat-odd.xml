<?xml version='1.0'?>
<job_info  xmlns:xsd="http://arc.liv.ac.uk/repos/darcs/sge/source/dist/util/resources/schemas/qstat/qstat.xsd">
  <queue_info>
    <Queue-List>
      <name>all.q@localhost</name>
      <qtype>BIP</qtype>
      <slots_used>2</slots_used>
      <slots_resv>0</slots_resv>
      <slots_total>8</slots_total>
      <arch>lx-amd64</arch>
      <state>u</state>
      <job_list state="running">
        <JB_job_number>12</JB_job_number>
        <JAT_prio>0.50000</JAT_prio>
        <JB_name>n</JB_name>
        <JB_owner>alice</JB_owner>
        <state>dr</state>
        <JAT_start_time>2027-01-02T12:14:32</JAT_start_time>
        <slots>2</slots>
        <full_job_name>n</full_job_name>
        <requested_pe name="smp">2</requested_pe>
        <granted_pe name="smp">2</granted_pe>
        <binding>NONE</binding>
      </job_list>
    </Queue-List>
  </queue_info>
  <job_info>
    <job_list state="pending">
      <JB_job_number>20</JB_job_number>
      <JAT_prio>0.00000</JAT_prio>
      <JB_name>n</JB_name>
      <JB_owner>alice</JB_owner>
      <state>hqw</state>
      <JB_submission_time>2027-01-02T12:14:58</JB_submission_time>
      <slots>1</slots>
      <full_job_name>n</full_job_name>
      <hard_request name="arch" resource_contribution="0.000000">%lt;a&gt;&amp;&quot;b</hard_request>
      <binding>NONE</binding>
    </job_list>
    <job_list state="pending">
      <JB_job_number>21</JB_job_number>
      <JAT_prio>0.00000</JAT_prio>
      <JB_name>n</JB_name>
      <JB_owner>alice</JB_owner>
      <state>hqw</state>
      <JB_submission_time>2027-01-02T12:14:58</JB_submission_time>
      <slots>1</slots>
      <full_job_name>n</full_job_name>
      <hard_request name="arch" resource_contribution="0.000000">ÿ%lt;/job_info&gt;</hard_request>
      <binding>NONE</binding>
    </job_list>
    <job_list state="pending">
      <JB_job_number>22</JB_job_number>
      <JAT_prio>0.00000</JAT_prio>
      <JB_name>n</JB_name>
      <JB_owner>alice</JB_owner>
      <state>hqw</state>
      <JB_submission_time>2027-01-02T12:14:58</JB_submission_time>
      <slots>2</slots>
      <full_job_name>n</full_job_name>
      <requested_pe name="s*">2</requested_pe>
      <soft_request name="arch">]]&gt;&amp;x;</soft_request>
      <hard_req_queue>all.q</hard_req_queue>
      <hard_req_queue>short.q@localhost</hard_req_queue>
      <predecessor_jobs_req>a%lt;&amp;b</predecessor_jobs_req>
      <binding>NONE</binding>
    </job_list>
    <job_list state="pending">
      <JB_job_number>23</JB_job_number>
      <JAT_prio>0.00000</JAT_prio>
      <JB_name>n</JB_name>
      <JB_owner>alice</JB_owner>
      <state>hqw</state>
      <JB_submission_time>2027-01-02T12:14:58</JB_submission_time>
      <slots>1</slots>
      <full_job_name>n</full_job_name>
      <hard_req_queue>*@localhost</hard_req_queue>
      <binding>NONE</binding>
    </job_list>
    <job_list state="pending">
      <JB_job_number>25</JB_job_number>
      <JAT_prio>0.00000</JAT_prio>
      <JB_name>n</JB_name>
      <JB_owner>alice</JB_owner>
      <state>hqw</state>
      <JB_submission_time>2027-01-02T12:14:58</JB_submission_time>
      <slots>1</slots>
      <full_job_name>n</full_job_name>
      <binding>set linear:1</binding>
    </job_list>
    <job_list state="pending">
      <JB_job_number>26</JB_job_number>
      <JAT_prio>0.00000</JAT_prio>
      <JB_name>n</JB_name>
      <JB_owner>alice</JB_owner>
      <state>hqw</state>
      <JB_submission_time>2027-01-02T12:15:41</JB_submission_time>
      <slots>2</slots>
      <full_job_name>n</full_job_name>
      <requested_pe name="[s%lt;]*">2</requested_pe>
      <binding>NONE</binding>
    </job_list>
    <job_list state="pending">
      <JB_job_number>27</JB_job_number>
      <JAT_prio>0.00000</JAT_prio>
      <JB_name>n</JB_name>
      <JB_owner>alice</JB_owner>
      <state>hqw</state>
      <JB_submission_time>2027-01-02T12:15:41</JB_submission_time>
      <slots>1</slots>
      <full_job_name>n</full_job_name>
      <hard_req_queue>[a%lt;]*</hard_req_queue>
      <binding>NONE</binding>
    </job_list>
  </job_info>
</job_info>
