<?xml version="1.0"?>
<!-- Two sockets, each with a GPU and a NIC on a PCIe switch. Every link takes a microsecond. -->
<platform version="4.1">
  <config>
    <prop id="network/model" value="CM02"/>
    <prop id="network/crosstraffic" value="no"/>
    <prop id="network/TCP-gamma" value="0"/>
  </config>
  <zone id="world" routing="Full">
    <zone id="pair" routing="Floyd">
      <prop id="collsim/role" value="node-type"/>
      <host id="cpu0" speed="1Gf"><prop id="collsim/kind" value="cpu"/></host>
      <host id="cpu1" speed="1Gf"><prop id="collsim/kind" value="cpu"/></host>
      <host id="gpu0" speed="1Tf"><prop id="collsim/kind" value="gpu"/></host>
      <host id="gpu1" speed="1Tf"><prop id="collsim/kind" value="gpu"/></host>
      <host id="nic0" speed="1f"><prop id="collsim/kind" value="nic"/></host>
      <host id="nic1" speed="1f"><prop id="collsim/kind" value="nic"/></host>
      <router id="pcie0"/>
      <router id="pcie1"/>
      <link id="ram" bandwidth="50GBps" latency="1us"/>
      <link id="hbm" bandwidth="500GBps" latency="1us"/>
      <link id="upi" bandwidth="5GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
      <link id="bridge" bandwidth="100GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
      <link id="root0" bandwidth="25GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
      <link id="root1" bandwidth="25GBps" latency="1us" sharing_policy="SPLITDUPLEX">
        <prop id="collsim/kind" value="xgmi"/></link>
      <link id="slot0" bandwidth="25GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
      <link id="slot1" bandwidth="25GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
      <link id="card0" bandwidth="25GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
      <link id="card1" bandwidth="25GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
      <route src="cpu0" dst="cpu0" symmetrical="NO"><link_ctn id="ram"/></route>
      <route src="gpu0" dst="gpu0" symmetrical="NO"><link_ctn id="hbm"/></route>
      <route src="cpu0" dst="cpu1"><link_ctn id="upi" direction="UP"/></route>
      <route src="gpu0" dst="gpu1"><link_ctn id="bridge" direction="UP"/></route>
      <route src="pcie0" dst="cpu0"><link_ctn id="root0" direction="UP"/></route>
      <route src="pcie1" dst="cpu1"><link_ctn id="root1" direction="UP"/></route>
      <route src="gpu0" dst="pcie0"><link_ctn id="slot0" direction="UP"/></route>
      <route src="gpu1" dst="pcie1"><link_ctn id="slot1" direction="UP"/></route>
      <route src="nic0" dst="pcie0"><link_ctn id="card0" direction="UP"/></route>
      <route src="nic1" dst="pcie1"><link_ctn id="card1" direction="UP"/></route>
    </zone>
    <cluster id="fabric" prefix="port-" suffix="" radical="0-7" speed="1f" bw="10GBps" lat="1us"
             sharing_policy="SPLITDUPLEX" topology="FAT_TREE" topo_parameters="2;4,2;1,4;1,1">
      <prop id="collsim/node-type" value="pair"/>
    </cluster>
  </zone>
</platform>
