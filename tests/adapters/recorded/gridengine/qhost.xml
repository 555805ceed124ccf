<?xml version='1.0'?>
<qhost xmlns:xsd="http://arc.liv.ac.uk/repos/darcs/sge/source/dist/util/resources/schemas/qhost/qhost.xsd">
 <host name='global'>
   <hostvalue name='arch_string'>-</hostvalue>
   <hostvalue name='num_proc'>-</hostvalue>
   <hostvalue name='m_socket'>-</hostvalue>
   <hostvalue name='m_core'>-</hostvalue>
   <hostvalue name='m_thread'>-</hostvalue>
   <hostvalue name='load_avg'>-</hostvalue>
   <hostvalue name='mem_total'>-</hostvalue>
   <hostvalue name='mem_used'>-</hostvalue>
   <hostvalue name='swap_total'>-</hostvalue>
   <hostvalue name='swap_used'>-</hostvalue>
 </host>
 <host name='localhost'>
   <hostvalue name='arch_string'>lx-amd64</hostvalue>
   <hostvalue name='num_proc'>2</hostvalue>
   <hostvalue name='m_socket'>1</hostvalue>
   <hostvalue name='m_core'>2</hostvalue>
   <hostvalue name='m_thread'>2</hostvalue>
   <hostvalue name='load_avg'>1.42</hostvalue>
   <hostvalue name='mem_total'>23.5G</hostvalue>
   <hostvalue name='mem_used'>1.8G</hostvalue>
   <hostvalue name='swap_total'>0.0</hostvalue>
   <hostvalue name='swap_used'>0.0</hostvalue>
   <resourcevalue name='load_avg' dominance='hl'>1.421875</resourcevalue>
   <resourcevalue name='load_short' dominance='hl'>2.383301</resourcevalue>
   <resourcevalue name='load_medium' dominance='hl'>1.421875</resourcevalue>
   <resourcevalue name='load_long' dominance='hl'>1.077148</resourcevalue>
   <resourcevalue name='arch' dominance='hl'>lx-amd64</resourcevalue>
   <resourcevalue name='num_proc' dominance='hl'>2.000000</resourcevalue>
   <resourcevalue name='mem_free' dominance='hl'>21.770G</resourcevalue>
   <resourcevalue name='swap_free' dominance='hl'>0.000</resourcevalue>
   <resourcevalue name='virtual_free' dominance='hl'>21.770G</resourcevalue>
   <resourcevalue name='mem_total' dominance='hl'>23.538G</resourcevalue>
   <resourcevalue name='swap_total' dominance='hl'>0.000</resourcevalue>
   <resourcevalue name='virtual_total' dominance='hl'>23.538G</resourcevalue>
   <resourcevalue name='mem_used' dominance='hl'>1.768G</resourcevalue>
   <resourcevalue name='swap_used' dominance='hl'>0.000</resourcevalue>
   <resourcevalue name='virtual_used' dominance='hl'>1.768G</resourcevalue>
   <resourcevalue name='cpu' dominance='hl'>49.300000</resourcevalue>
   <resourcevalue name='m_topology' dominance='hl'>SCC</resourcevalue>
   <resourcevalue name='m_topology_inuse' dominance='hl'>SCC</resourcevalue>
   <resourcevalue name='m_socket' dominance='hl'>1.000000</resourcevalue>
   <resourcevalue name='m_core' dominance='hl'>2.000000</resourcevalue>
   <resourcevalue name='m_thread' dominance='hl'>2.000000</resourcevalue>
   <resourcevalue name='np_load_avg' dominance='hl'>0.710938</resourcevalue>
   <resourcevalue name='np_load_short' dominance='hl'>1.191650</resourcevalue>
   <resourcevalue name='np_load_medium' dominance='hl'>0.710938</resourcevalue>
   <resourcevalue name='np_load_long' dominance='hl'>0.538574</resourcevalue>
   <resourcevalue name='slots' dominance='hc'>15.000000</resourcevalue>
   <resourcevalue name='bigmem' dominance='hf'>1.000000</resourcevalue>
   <resourcevalue name='gpu' dominance='hc'>2.000000</resourcevalue>
   <resourcevalue name='rack' dominance='hf'>r7</resourcevalue>
 <queue name='all.q'>
   <queuevalue qname='all.q' name='qtype_string'>BIP</queuevalue>
   <queuevalue qname='all.q' name='slots_used'>3</queuevalue>
   <queuevalue qname='all.q' name='slots'>3</queuevalue>
   <queuevalue qname='all.q' name='slots_resv'>0</queuevalue>
   <queuevalue qname='all.q' name='state_string'></queuevalue>
 </queue>
 <queue name='short.q'>
   <queuevalue qname='short.q' name='qtype_string'>BIP</queuevalue>
   <queuevalue qname='short.q' name='slots_used'>2</queuevalue>
   <queuevalue qname='short.q' name='slots'>4</queuevalue>
   <queuevalue qname='short.q' name='slots_resv'>2</queuevalue>
   <queuevalue qname='short.q' name='state_string'></queuevalue>
 </queue>
 <queue name='vip.q'>
   <queuevalue qname='vip.q' name='qtype_string'>BIP</queuevalue>
   <queuevalue qname='vip.q' name='slots_used'>4</queuevalue>
   <queuevalue qname='vip.q' name='slots'>4</queuevalue>
   <queuevalue qname='vip.q' name='slots_resv'>0</queuevalue>
   <queuevalue qname='vip.q' name='state_string'></queuevalue>
 </queue>
 </host>
</qhost>
