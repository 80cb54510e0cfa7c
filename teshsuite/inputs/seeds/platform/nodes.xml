<platform version="4.1">
<zone id="world" routing="Full">
<prop id="collsim/format" value="1"/>
<zone id="t" routing="Floyd">
<prop id="collsim/role" value="node-type"/>
<host id="c" speed="1Gf" core="2"><prop id="collsim/kind" value="cpu"/></host>
<host id="g" speed="1Tf"><prop id="collsim/kind" value="gpu"/>
<prop id="CUDAGlobalMemorySize" value="1024"/>
<prop id="CUDAMultiProcessors" value="108"/>
<prop id="collsim/compute-capability" value="8.0"/>
<prop id="collsim/socket" value="0"/>
</host>
<host id="n" speed="1f"><prop id="collsim/kind" value="nic"/></host>
<router id="p"/>
<link id="cp" bandwidth="3GBps" latency="3ns" sharing_policy="SPLITDUPLEX"/>
<link id="gp" bandwidth="3GBps" latency="3ns"><prop id="collsim/kind" value="nvlink"/></link>
<link id="np" bandwidth="3GBps" latency="3ns" sharing_policy="FATPIPE"/>
<route src="c" dst="p"><link_ctn id="cp" direction="UP"/></route>
<route src="g" dst="p"><link_ctn id="gp"/></route>
<route src="n" dst="p"><link_ctn id="np"/></route>
</zone>
<cluster id="f" prefix="port-" suffix="" radical="0-3" speed="1f" bw="200Gbps" lat="500ns" sharing_policy="SPLITDUPLEX"
 topology="FAT_TREE" topo_parameters="2;2,2;1,2;1,1">
<prop id="collsim/node-type" value="t"/>
<prop id="collsim/wiring" value="rail"/>
<prop id="collsim/nodes" value="auto"/>
<prop id="collsim/fabric" value="rail"/>
<prop id="collsim/radix" value="4"/>
<prop id="collsim/oversubscription" value="2"/>
</cluster>
</zone>
</platform>
