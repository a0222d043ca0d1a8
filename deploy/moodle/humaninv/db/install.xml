<?xml version="1.0" encoding="UTF-8" ?>
<XMLDB PATH="plagiarism/humaninv/db" VERSION="2027010400" COMMENT="Tables of plagiarism_humaninv"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:noNamespaceSchemaLocation="../../../lib/xmldb/xmldb.xsd"
>
  <TABLES>
    <TABLE NAME="plagiarism_humaninv_assign" COMMENT="The settings of each assignment that has ever been switched on">
      <FIELDS>
        <FIELD NAME="id" TYPE="int" LENGTH="10" NOTNULL="true" SEQUENCE="true"/>
        <FIELD NAME="cmid" TYPE="int" LENGTH="10" NOTNULL="true" SEQUENCE="false"/>
        <FIELD NAME="enabled" TYPE="int" LENGTH="1" NOTNULL="true" DEFAULT="0" SEQUENCE="false"/>
        <FIELD NAME="threshold" TYPE="number" LENGTH="3" DECIMALS="2" NOTNULL="false" SEQUENCE="false"/>
        <FIELD NAME="timeactive" TYPE="int" LENGTH="10" NOTNULL="true" DEFAULT="0" SEQUENCE="false" COMMENT="When someone last submitted, changed a setting or opened a report"/>
        <FIELD NAME="timedue" TYPE="int" LENGTH="10" NOTNULL="true" DEFAULT="0" SEQUENCE="false" COMMENT="When the sweep should next look at it"/>
      </FIELDS>
      <KEYS>
        <KEY NAME="primary" TYPE="primary" FIELDS="id"/>
        <KEY NAME="cmid" TYPE="unique" FIELDS="cmid"/>
      </KEYS>
      <INDEXES>
        <INDEX NAME="timedue" UNIQUE="false" FIELDS="timedue"/>
      </INDEXES>
    </TABLE>
    <TABLE NAME="plagiarism_humaninv_sent" COMMENT="What was last sent of each submission, and its results">
      <FIELDS>
        <FIELD NAME="id" TYPE="int" LENGTH="10" NOTNULL="true" SEQUENCE="true"/>
        <FIELD NAME="cmid" TYPE="int" LENGTH="10" NOTNULL="true" SEQUENCE="false"/>
        <FIELD NAME="submissionid" TYPE="int" LENGTH="10" NOTNULL="true" SEQUENCE="false"/>
        <FIELD NAME="userid" TYPE="int" LENGTH="10" NOTNULL="true" SEQUENCE="false" COMMENT="0 for a team"/>
        <FIELD NAME="groupid" TYPE="int" LENGTH="10" NOTNULL="true" SEQUENCE="false"/>
        <FIELD NAME="timesubmitted" TYPE="int" LENGTH="10" NOTNULL="true" DEFAULT="0" SEQUENCE="false" COMMENT="The timemodified of the version that the service has"/>
        <FIELD NAME="remoteid" TYPE="char" LENGTH="36" NOTNULL="false" SEQUENCE="false"/>
        <FIELD NAME="documents" TYPE="text" NOTNULL="true" SEQUENCE="false" COMMENT="JSON: the result for each content hash"/>
        <FIELD NAME="problem" TYPE="text" NOTNULL="false" SEQUENCE="false" COMMENT="Why the last try to send it failed"/>
        <FIELD NAME="timeretry" TYPE="int" LENGTH="10" NOTNULL="true" DEFAULT="0" SEQUENCE="false"/>
      </FIELDS>
      <KEYS>
        <KEY NAME="primary" TYPE="primary" FIELDS="id"/>
        <KEY NAME="submissionid" TYPE="unique" FIELDS="submissionid"/>
      </KEYS>
      <INDEXES>
        <INDEX NAME="cmid" UNIQUE="false" FIELDS="cmid"/>
      </INDEXES>
    </TABLE>
  </TABLES>
</XMLDB>
